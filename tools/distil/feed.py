"""Brings the frames of `train feed` to the GPU, and keeps the latest there."""

import queue
import socket
import struct
import subprocess
import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import torch
from layout import DEVICE, Layout
from torch import Tensor

Arguments = Sequence[str | Path]
"""Those after `train feed`."""
Chunk = tuple[int, Tensor]
"""Frames, after their side."""

CHUNK_HEAD = struct.Struct("<HHH")
QUEUED_CHUNKS = 64


def read(train: Path, arguments: Arguments) -> Iterator[Chunk]:
    """Runs one feed. It ends by itself once nobody listens."""
    # Unlike a pipe, a socket fills a whole chunk in one call, without Python's lock.
    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen(["nice", train, "feed", *arguments], stdout=theirs.fileno())
    with ours:
        while head := ours.recv(CHUNK_HEAD.size, socket.MSG_WAITALL):
            side, *shape = CHUNK_HEAD.unpack(head)
            pinned = DEVICE.type == "cuda"
            frames = torch.empty(shape, dtype=torch.int16, pin_memory=pinned)
            if ours.recv_into(frames.numpy().data, 0, socket.MSG_WAITALL) < frames.nbytes:
                raise EOFError("a feed stopped within a chunk")
            yield side, frames
    if process.wait():
        raise subprocess.CalledProcessError(process.returncode, process.args)


def read_all(train: Path, arguments: Arguments) -> dict[int, Tensor]:
    """By side."""
    chunks: dict[int, list[Tensor]] = {}
    for side, frames in read(train, arguments):
        chunks.setdefault(side, []).append(frames)
    return {side: torch.cat(frames).to(DEVICE) for side, frames in chunks.items()}


class Feeds:
    """Runs several endless series of feeds side by side, and cuts their frames into batches."""

    def __init__(
        self, train: Path, series: Iterable[Iterator[Arguments]], layout: Layout, batch: int
    ) -> None:
        self.batch = batch
        self.chunks: queue.Queue[Chunk | Exception] = queue.Queue(QUEUED_CHUNKS)
        self.waiting: dict[int, list[Tensor]] = {side: [] for side in layout.sides}

        def run(feeds: Iterator[Arguments]) -> None:
            try:
                for arguments in feeds:
                    for chunk in read(train, arguments):
                        self.chunks.put(chunk)
            except Exception as error:
                self.chunks.put(error)

        for feeds in series:
            threading.Thread(target=run, args=[feeds], daemon=True).start()

    def take(self, wait: bool) -> Chunk | None:
        """The next batch, unless that would mean waiting for it."""
        while True:
            for side, waiting in self.waiting.items():
                if sum(len(frames) for frames in waiting) >= self.batch:
                    frames = torch.cat(waiting)
                    waiting[:] = [frames[self.batch :]]
                    return side, frames[: self.batch]
            if not wait and self.chunks.empty():
                return None
            chunk = self.chunks.get()
            if isinstance(chunk, Exception):
                raise chunk
            self.waiting[chunk[0]].append(chunk[1].to(DEVICE, non_blocking=True))


class Ring:
    """The latest rows of a few tensors. Frames come game by game, and this mixes them."""

    def __init__(self, batches: int) -> None:
        self.batches = batches
        self.columns: list[Tensor] = []
        self.added = 0

    def add(self, *batch: Tensor) -> None:
        """All batches must be of one length."""
        count = len(batch[0])
        if not self.columns:
            self.columns = [new.new_empty(self.batches * count, *new.shape[1:]) for new in batch]
        start = self.added % len(self.columns[0])
        for column, new in zip(self.columns, batch, strict=True):
            column[start : start + count] = new
        self.added += count

    def draw(self, count: int) -> list[Tensor]:
        rows = torch.randint(min(self.added, len(self.columns[0])), (count,), device=DEVICE)
        return [column.index_select(0, rows) for column in self.columns]
