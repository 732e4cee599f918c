"""`phoenix list`: the sessions that Phoenix knows."""

from argparse import ArgumentParser, Namespace
from datetime import UTC, datetime

from phoenix.cli.common import here, running_in
from phoenix.cli.output import add_json, emit, print_table
from phoenix.session import endings, privacy
from phoenix.text import ago, one_line


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="of every project")
    add_json(parser)


def run(args: Namespace) -> None:
    with here(reading=True) as place:
        endings.finalize_crashed_sessions(place.manager, place.project.key, but=running_in())
        sessions = place.manager.sessions
        found = sessions.find() if args.all else sessions.find(project=place.project.key)
        found = [each for each in found if each.title or each.file or each.state == "live"]
        hidden = privacy.excluded_sessions(place.manager, place.settings)
        curated = {project: place.manager.curated(project) for project in {each.project for each in found}}
    goals = [
        "(excluded)" if each.id in hidden else curated[each.project].without_forgotten(each.title) for each in found
    ]
    if args.json or not found:
        data = [
            {"session_id": each.id}
            | each.model_dump(include={"project", "folder", "branch", "state", "attended"})
            | {"updated": f"{datetime.fromtimestamp(each.active, UTC):%Y-%m-%dT%H:%M:%SZ}"}
            | {"goal": goal, "path": each.file or None}
            for each, goal in zip(found, goals, strict=True)
        ]
        emit(
            args.json,
            data,
            "No sessions here yet. `phoenix import` reads the earlier ones; --all lists every project's.",
        )
        return
    print_table(
        ("session", "last active", "state", "project" if args.all else "branch", "goal"),
        (
            (
                each.id[:8],
                ago(each.active),
                each.state,
                one_line(each.project.rpartition("-")[0] if args.all else each.branch, 24),
                goal,
            )
            for each, goal in zip(found, goals, strict=True)
        ),
    )
