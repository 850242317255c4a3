"""Every heading, note, Methods sentence and plot. The view of a result `X` is named `XView`."""

from importlib import import_module
from pkgutil import iter_modules

from medstat.views.view import VIEWS, View

for module in iter_modules(__path__):
    import_module(f"{__name__}.{module.name}")


def view_of(result: object) -> View:
    """The view of the result's class, or of its nearest ancestor that has one."""
    names = (f"{kind.__name__}View" for kind in type(result).__mro__)
    return next(VIEWS[name] for name in names if name in VIEWS)(result)
