"""OpenLineage events for a run and its stages, if the client's own environment variables name a place for them."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from claimline.flows.dvc.graph import locked_stage
from claimline.flows.listeners import OPENLINEAGE_VARIABLES
from claimline.tasks.support.code import STORE

_JOB = "claimline"


class Events:
    def __init__(self, workspace: Path, run_id: str) -> None:
        self._workspace, self._run_id = workspace, run_id
        self._namespace = os.environ.get("OPENLINEAGE_NAMESPACE") or _JOB
        self._wanted = any(os.environ.get(name) for name in OPENLINEAGE_VARIABLES)

    @contextmanager
    def around(self, stage: str | None = None) -> Iterator[None]:
        """Without a stage, around the whole run, whose id is Prefect's."""
        if not self._wanted:
            yield
            return
        from openlineage.client.uuid import generate_new_uuid

        run_id = str(generate_new_uuid()) if stage else self._run_id
        self._emit("START", stage, run_id)
        try:
            yield
        except BaseException as error:
            self._emit("FAIL" if isinstance(error, Exception) else "ABORT", stage, run_id)
            raise
        self._emit("COMPLETE", stage, run_id)

    def _emit(self, state: str, stage: str | None, run_id: str) -> None:
        from openlineage.client import OpenLineageClient
        from openlineage.client import event_v2 as events
        from openlineage.client.facet_v2 import parent_run

        if not self._wanted:
            return
        parent = parent_run.ParentRunFacet(parent_run.Run(self._run_id), parent_run.Job(self._namespace, _JOB))
        locked = locked_stage(self._workspace, stage) if stage and state == "COMPLETE" else {}
        event = events.RunEvent(
            eventType=events.RunState[state],
            eventTime=datetime.now(UTC).isoformat(),
            run=events.Run(run_id, {"parent": parent} if stage else {}),
            job=events.Job(self._namespace, f"{_JOB}.{stage}" if stage else _JOB),
            inputs=self._datasets(events.InputDataset, locked.get("deps", ())),
            outputs=self._datasets(events.OutputDataset, locked.get("outs", ())),
        )
        logging.getLogger("openlineage").setLevel(logging.CRITICAL)
        try:
            client = OpenLineageClient()
            client.emit(event)
            client.close()
        except Exception as error:  # noqa: BLE001 - a catalogue that is away must not stop the training
            self._wanted = False
            print(f"Warning: OpenLineage failed ({type(error).__name__}), and gets no more events.", file=sys.stderr)

    def _datasets(self, kind: Any, entries: Any) -> list[Any]:
        """A stage writes a folder and the next may read one file of it. Both name the folder, so the graph joins."""
        from openlineage.client.facet_v2 import dataset_version_dataset as facet

        from claimline.flows.dvc.graph import locked_stages
        from claimline.flows.dvc.objects import outputs_in

        made = outputs_in(locked_stages(self._workspace)) if entries else []
        versions = {}
        for entry in entries:
            if not Path(entry["path"]).is_relative_to(STORE):
                owner = next((output for output in made if Path(entry["path"]).is_relative_to(output.path)), None)
                versions[owner.path if owner else entry["path"]] = owner.md5 if owner else entry["md5"]
        return [
            kind("file", str(self._workspace / path), facets={"version": facet.DatasetVersionDatasetFacet(md5)})
            for path, md5 in versions.items()
        ]
