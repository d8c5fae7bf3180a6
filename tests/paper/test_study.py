import json

import numpy as np
import polars as pl
import pytest
from corpus.made_up import skill_train, solution, write_class

from skill_lsp.graph.graph import RELATIONS
from skill_train.corpus.reader import Corpus
from skill_train.model.network import Shape
from skill_train.paper import forest
from skill_train.paper.features import KEYWORDS, features
from skill_train.paper.lstm import first_tokens
from skill_train.paper.protocol import split_files
from skill_train.paper.rgcn import ABLATIONS, paper_vocabulary, rgcn

RUNS = ["rgcn", "rgcn-no-next-token", "rgcn-no-last-lexical-use", "rgcn-no-both"]
RUNS += ["random-forest", "lstm"]

MEASURED = """\
/* if while
   for */
#define twice(x) (2 * (x))  // goto
using namespace std;
int limit;
struct Counter {
    int n;
    void add(int&& k) { n += k; n++; }
    template <class T> int get() { return n; }
};
int main() {
    int total = 0; const char* s = "// do;";
    for (int i = 0; i < 9; i++) {
        if (i > 2 && i < 7) { total += twice(i); } else continue;
    }
    return total ? 1 : 0;  // done
}
"""


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    inputs = write_class(folder, files=20)
    (folder / "class" / "cy" / "measured.cpp").write_text(MEASURED, newline="\r\n")
    (folder / "class" / "cy" / "long.cpp").write_text("// about\n" + "int x;\n" * 99 + solution(0))
    settings = ["--width", 8, "--batch", 8, "--epochs", 1, "--lstm-epochs", 5]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(forest, "TREES", 5)
        skill_train("paper", *inputs, "--work", folder / "work", *settings)
    return folder / "work"


@pytest.fixture(scope="module")
def corpus(work):
    return Corpus(work / "corpus", unfiltered=True)


def named(corpus, name):
    return corpus.files.filter(pl.col("path").str.ends_with(name))


def test_one_command_writes_every_table(work):
    tables = json.loads((work / "paper-tables.json").read_text())
    for run in RUNS:
        for part in ("random_files", "unseen_authors"):
            assert 0 <= tables[run][part]["accuracy"] <= 1
            assert list(tables[run][part]["f1"]) == ["beginner", "intermediate", "advanced"]
    assert tables["corpus"]["parts"]["unseen_authors"] == {"files": 22, "authors": 1}
    edges = tables["edges_per_file"]
    assert edges["Child"] > edges["NextToken"] > edges["LastLexicalUse"] > 10


def test_networks_recognise_authors_whom_the_forest_cannot_tell_apart(work):
    """These authors differ only in what they name a variable."""
    longer = ["--only", "rgcn", "--batch", 8, "--epochs", 25, "-o", work / "longer.json"]
    skill_train("paper", "--corpus", work / "corpus", "--work", work, *longer)
    tables = json.loads((work / "paper-tables.json").read_text())
    tables |= json.loads((work / "longer.json").read_text())
    accuracy = {run: tables[run]["random_files"]["accuracy"] for run in RUNS}
    assert accuracy["rgcn"] == accuracy["lstm"] == 1
    assert accuracy["random-forest"] <= 0.5


def test_ablations_leave_out_their_relations_and_vocabulary_leaves_out_unseen_authors(corpus):
    vocabulary = paper_vocabulary(corpus, split_files(corpus.files, 0))
    assert "ada" in vocabulary.known["text"] and "cy" not in vocabulary.known["text"]
    absent = {}
    for run, left_out in ABLATIONS.items():
        batch = rgcn(corpus, vocabulary, Shape(), left_out, 0).inputs(np.arange(3))
        forwards = zip(RELATIONS, batch.messages_by_relation[::2], strict=True)
        absent[run] = [relation for relation, count in forwards if not count]
    assert absent == {
        "rgcn": [],
        "rgcn-no-next-token": ["NextToken"],
        "rgcn-no-last-lexical-use": ["LastLexicalUse"],
        "rgcn-no-both": ["NextToken", "LastLexicalUse"],
    }


def test_the_lstm_reads_250_tokens_and_no_comment(corpus):
    (tokens,) = first_tokens(corpus, named(corpus, "long.cpp"))
    assert tokens == (["int", "x", ";"] * 99)[:250]


def test_the_forests_features_of_a_known_program(corpus):
    (row,) = forest.feature_matrix(corpus, named(corpus, "measured.cpp"))
    found = dict(zip(features("", [], []), row.tolist(), strict=True))
    assert len(KEYWORDS) == 29 and len(found) == 29 + 12 + 10
    once = ["using", "namespace", "struct", "template", "class", "for", "if", "else", "continue"]
    assert {name: value for name, value in found.items() if value} == pytest.approx(
        {
            **dict.fromkeys(once, 1),
            "return": 2,
            "n_lines": 17,
            "percent_comments": 100 * 4 / 17,
            "avg_complexity": (1 + 1 + 5) / 3,
            "max_complexity": 5,
            "avg_depth": (1 + 1 + 3) / 3,
            "max_depth": 3,
            "methods_per_class": 2,
            "n_classes": 1,
            "n_func": 3,
            "n_statements": 10,
            "percent_branch_statements": 100 * 6 / 10,
            "avg_statements_per_method": 1.5,
            "statements_at_block_level_0": 1,
            "statements_at_block_level_1": 4,
            "statements_at_block_level_2": 4,
            "statements_at_block_level_3": 1,
        }
    )


def test_a_corpus_of_live_code_is_refused(tmp_path):
    skill_train("corpus", *write_class(tmp_path, files=1), "-o", tmp_path / "live")
    output = skill_train("paper", "--corpus", tmp_path / "live", "--work", tmp_path, status=1)
    assert "--whole-file" in output
