"""A PyTorch policy learns 6x7 from its cells alone. Kill it, and run it again: it goes on.

Usage: policy.py [FOLDER [SEED]]
"""

import sys
from pathlib import Path

import chomp_lab as chomp
import torch
from torch import nn


class Policy(nn.Module):
    """Residual blocks over the cells, with a logit for each bite and one for the outcome."""

    def __init__(self, rows: int, cols: int, width: int = 128, blocks: int = 3) -> None:
        super().__init__()
        self.cols = cols
        self.input = nn.Linear(rows * cols, width)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU())
            for _ in range(blocks)
        )
        self.policy, self.value = nn.Linear(width, rows * cols), nn.Linear(width, 1)

    def forward(self, lengths: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        cells = torch.arange(self.cols, device=lengths.device) < lengths[:, :, None]
        hidden = self.input(2.0 * cells.flatten(1) - 1.0)
        for block in self.blocks:
            hidden = hidden + block(hidden)
        return self.policy(hidden).view(cells.shape), self.value(hidden)[:, 0]


if __name__ == "__main__":
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "runs/mine")
    torch.manual_seed(seed := int(sys.argv[2]) if len(sys.argv) > 2 else 1)
    network = chomp.from_torch(Policy(6, 7))
    if (folder / "config.toml").exists():
        run = chomp.train(resume=folder, network=network)
    else:
        settings = {"method": "policy_iteration", "checkpoint_every": 20, "score_checkpoints": True}
        run = chomp.train("6x7", network=network, out=folder, seed=seed, settings=settings)
    print("certified rectangles", chomp.evaluate(run)["rectangles"]["certified"])
