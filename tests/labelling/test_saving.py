from click.testing import CliRunner

from skill_train.labelling.commands import label
from skill_train.labelling.saving import tables

PROBLEM = {"contestId": 1242, "index": "A", "name": "Tiles", "rating": 1700, "tags": []}
CHANGES = [
    {"contestId": 1000 + n, "ratingUpdateTimeSeconds": 1_560_000_000 + n, "newRating": 1650}
    for n in range(6)
]


def ok(result):
    return 200, {"status": "OK", "result": result}


def save(api, folder):
    arguments = [folder / "sources.csv", "-o", folder / "tables", "--api-url", api.url]
    return CliRunner().invoke(tables, list(map(str, arguments)), catch_exceptions=False)


def test_the_saved_tables_label_without_the_api(api, run, solved, program, tmp_path):
    commit = solved("ada/cp", **{"codeforces/1242A.cpp": program("tiles")})
    sources = tmp_path / "sources.csv"
    sources.write_text(f"repo,commit,handle\nada/cp,{commit},Ada\nada/cp,{commit},gone\n")
    api.replies += [
        ok({"problems": [PROBLEM]}),
        ok([{"id": 1242, "startTimeSeconds": 1_561_000_000}]),
        ok(CHANGES),
        (400, {"status": "FAILED", "comment": "handle: User with handle gone not found"}),
    ]
    result = save(api, tmp_path)
    assert result.exit_code == 0 and "gone not found" in result.stderr

    sources.write_text(f"repo,commit,handle\nada/cp,{commit},Ada\n")
    saved = tmp_path / "tables"
    _, rows = run(
        label,
        *(sources, "--problems", saved / "problemset.json.gz"),
        *("--contests", saved / "contests.json.gz", "--ratings", saved / "ratings-recent.csv.gz"),
    )
    row = rows["codeforces/1242A.cpp"]
    assert (row["rating"], row["difficulty"], len(api.requests)) == (1650, 1700, 4)


def test_a_bad_reply_is_not_saved_and_a_second_run_fetches_only_the_rest(api, tmp_path):
    (tmp_path / "sources.csv").write_text(f"repo,commit,handle\nada/cp,{'a' * 40},ada\n")
    api.replies += [ok({"problems": [PROBLEM]}), *[ok([])] * 5]
    assert save(api, tmp_path).exit_code == 1
    assert [path.name for path in (tmp_path / "tables").iterdir()] == ["problemset.json.gz"]
    api.replies += [ok([{"id": 1242, "startTimeSeconds": 1}]), ok(CHANGES)]
    assert save(api, tmp_path).exit_code == 0
    assert len(list((tmp_path / "tables").iterdir())) == 3
