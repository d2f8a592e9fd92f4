"""Trains a small transformer by self-play, and scores it. Usage: transformer.py [BOARD [DEVICE]]"""

import sys

import chomp_lab as chomp
import torch
from torch import nn


class Transformer(nn.Module):
    """Each row is a token, which says where it is and how long."""

    def __init__(self, rows: int, cols: int, width: int = 64) -> None:
        super().__init__()
        # As a buffer, it moves to a device with the weights.
        self.firsts: torch.Tensor
        self.register_buffer("firsts", torch.arange(rows) * (cols + 1))
        self.tokens = nn.Embedding(rows * (cols + 1), width)
        layer = nn.TransformerEncoderLayer(width, 4, 2 * width, dropout=0.0, batch_first=True)
        self.layers = nn.TransformerEncoder(layer, 2)
        self.head = nn.Linear(rows * width, 1)

    def forward(self, lengths: torch.Tensor) -> torch.Tensor:
        logits: torch.Tensor = self.head(self.layers(self.tokens(self.firsts + lengths)).flatten(1))
        return logits


if __name__ == "__main__":
    board = sys.argv[1] if len(sys.argv) > 1 else "5x6"
    device = sys.argv[2] if len(sys.argv) > 2 else "cpu"
    torch.manual_seed(1)
    network = chomp.from_torch(Transformer(*map(int, board.split("x"))).to(device))
    run = chomp.train(board, network=network)
    print("accuracy", chomp.evaluate(run)["accuracy"])
