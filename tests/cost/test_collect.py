import pytest
from click.testing import CliRunner

from skill_train.cost.codenet import read_submissions
from skill_train.cost.commands import cost
from skill_train.cost.examples import load

ECHO = '#include <stdio.h>\nint main() {\nint n;\nscanf("%d", &n);\nprintf("%d", n);\n}\n'
HEADER = "submission_id,language,filename_ext,status,cpu_time,memory\n"
FILES = {
    "metadata/problem_list.csv": "id,name,dataset\np1,One,AIZU\np2,Two,AtCoder\np3,Bare,AIZU\n",
    "metadata/p1.csv": HEADER
    + "s1,C,c,Accepted,10,600\ns2,C,c,Accepted,0,600\ns3,C,c,Wrong Answer,0,1\n"
    + "s4,Python,py,Accepted,20,5000\n",
    "metadata/p2.csv": HEADER + "s5,C,c,Accepted,3,\n",
    "metadata/p3.csv": HEADER + "s6,C,c,Accepted,3,1\n",
    "data/p1/C/s1.c": ECHO,
    "data/p1/C/s2.c": "int main() { oops }",
    "data/p2/C/s5.c": ECHO + "\n",
    "derived/input_output/data/p1/input.txt": "41\n",
    "problem_descriptions/p2.html": "<h3>Sample Input 1</h3><pre>\n7 &lt;\n</pre>",
}


@pytest.fixture
def dataset(tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    return tmp_path


def collect(dataset, *options):
    return CliRunner().invoke(cost, ["collect", str(dataset), "-o", str(dataset / "t"), *options])


def test_problems_take_turns_and_only_accepted_c_counts(dataset):
    found = read_submissions(dataset, 9)
    assert sorted(one.id for one in found) == ["s1", "s2", "s5"]
    assert {one.problem.input for one in found[:2]} == {"41\n", "7 <\n"}


def test_collecting_resumes_after_a_kill(dataset):
    assert collect(dataset, "--jobs", "2").stdout == "2 traced, 1 failed (compile), 0 done before\n"
    (dataset / "t").write_bytes((dataset / "t").read_bytes()[:-9])
    assert collect(dataset).stdout.endswith(", 2 done before\n")
    loaded = load(dataset / "t")
    assert loaded.statuses == {"ok": 2, "compile": 1}
    assert {example.sentence[-1] for example in loaded.examples} == {"41", "7"}
    assert "other settings" in collect(dataset, "--scope", "main").stderr


def test_another_file_is_never_appended_to(dataset):
    (dataset / "t").write_text("my notes")
    assert "not a trace file" in collect(dataset).stderr
    assert (dataset / "t").read_text() == "my notes"


def test_a_folder_in_another_layout_is_refused(tmp_path):
    result = collect(tmp_path)
    assert result.exit_code == 1
    assert "problem_list.csv is missing" in result.stderr
