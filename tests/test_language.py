"""The library in Chinese: its catalogue, and what a reader then sees."""

import ast
import re

import docx
import pytest
from wcwidth import width

import medstat as ms
from medstat import language
from medstat.report.chart import summary
from tests.support import simulated
from tools import messages

# Symbols, abbreviations, people's names, and names that the reader types.
STAYS = set(
    """AIC BIC AUC ROC CI SD SE SMD OR VIF RMSE SS MS res Cp HC df ln lg Python medstat Bayes Fisher
    Wilks Rao Box Wald Welch Mann Whitney Kruskal Wallis Shapiro Wilk Breusch Pagan Koenker Durbin
    Watson Cook Wilson DeLong McNemar Brier Cohen Kappa kappa Harrell Efron Tibshirani Airola Burman
    Logistic logistic lambda errors robust patient spline log name data loc label effects fit
    ridge leave one out max size subsets Bartlett exp GMR""".split()  # noqa: SIM905
)


@pytest.fixture
def chinese():
    with language.speaking("zh"):
        yield


def english_in(text):
    return set(re.findall("[A-Za-z]{2,}", text)) - STAYS


def results():
    names = {"a": "年龄", "b": "体重", "c": "血压", "y": "血糖", "dx": "诊断", "site": "地区"}
    data = simulated(0, n=150, classes=2).rename(columns=names).replace({"A": "健康", "B": "患病"})
    data["地区"] = data["地区"].map(dict(zip("xyz", "东西北", strict=True)))
    terms = ["年龄", "体重", "地区"]
    fit = ms.regress(data, "血糖", [*terms, ms.spline("血压")], errors="robust")
    rule = ms.stepwise_discriminant(data, "诊断", terms, keep=["年龄"])
    logistic = ms.logistic_discriminant(data, "诊断", terms, "患病")
    table = ms.score_table(data, "诊断", ["年龄", "地区"], cuts={"年龄": [0]})
    tried = ms.hold_out(logistic, 0.3)
    return [
        ms.baseline_table(data, terms, "诊断"),
        *(fit, fit.diagnostics(), fit.effects(), fit.curve("血压")),
        fit.control(0, "年龄", data.iloc[0]),
        *(call(data, "血糖", terms) for call in (ms.best_subsets, ms.ridge, ms.pc_regression)),
        *(rule, logistic, table, ms.fisher_discriminant(data, "诊断", terms)),
        *(logistic.explain(data.iloc[0]), table.explain(data.iloc[0])),
        *(
            ms.cross_validate(fit),
            ms.bootstrap(rule, 20),
            ms.leave_one_out(rule).diagnostic("患病"),
        ),
        *(tried, tried.calibration("患病"), tried.decision_curve("患病")),
        ms.compare({"甲": tried, "乙": ms.hold_out(rule, 0.3)}, "患病"),
    ]


def test_every_message_is_translated_and_none_is_stale():
    assert list(messages.faults(messages.read())) == []


def test_an_untranslated_a_stale_and_a_broken_message_are_noticed():
    catalogue = messages.read()
    catalogue["Methods"].string = ""
    catalogue["There is no column {name!r}."].string = "没有 {column!r} 列。"
    catalogue.add("An old sentence.", "旧句子。")
    assert len(list(messages.faults(catalogue))) == 3


def test_every_message_is_whole_and_is_given_its_fields():
    for path in messages.PACKAGE.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(call, ast.Call) and getattr(call.func, "attr", "") == "say":
                assert not isinstance(call.args[0], ast.JoinedStr | ast.BinOp), path
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") in ("_", "refusal"):
                assert not isinstance(call.args[0], ast.JoinedStr | ast.BinOp), path
                given = {keyword.arg for keyword in call.keywords}
                if isinstance(text := getattr(call.args[0], "value", None), str):
                    wanted = set(re.findall(r"(?<!\{)\{(\w+)", text))
                    assert None in given or wanted <= given, (path, text)


def test_displays_methods_and_figures_have_no_english(chinese):
    for result in results():
        words = summary(result.plot()).splitlines()[:2]
        shown = " ".join([repr(result), result.methods(), *words]).replace("<Figure", "")
        assert english_in(shown) == set(), repr(result)


def test_a_report_can_be_chinese_while_the_session_stays_english(tmp_path):
    ms.save_report(tmp_path / "报告.docx", *results(), language="zh")
    document = docx.Document(tmp_path / "报告.docx")
    text = " ".join(node.text or "" for node in document.element.iter("{*}t"))
    assert "统计学方法" in text
    assert english_in(text) == set()
    assert language.current() == "en"


def test_tables_keep_their_english_keys_and_line_up(chinese):
    fit = ms.regress(simulated(0).rename(columns={"a": "年龄"}), "y", ["年龄", "b"])
    assert (fit.coefficients.index[0], fit.coefficients.columns[0]) == ("Intercept", "estimate")
    lines = repr(fit).splitlines()
    row = next(i for i, line in enumerate(lines) if line.startswith("年龄"))
    assert width(lines[row]) == width(lines[row + 1]) == width(lines[row + 2])


def test_errors_and_data_descriptions_are_chinese(chinese):
    with pytest.raises(ms.DataError, match="没有"):
        ms.regress(simulated(0), "y", ["年龄"])
    assert "胆红素" in ms.datasets("pbc").loc["bilirubin", "meaning"]
    with pytest.raises(ms.DataError, match="'en'"):
        ms.set_language("fr")
