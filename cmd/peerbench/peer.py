"""Time training steps in PyTorch for peerbench.

Each line of input is a JSON request, and is answered by a line that holds the
rows trained per CPU second. The first line of output is PyTorch's version.
"""

import functools
import itertools
import json
import sys
import time
import warnings
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

INPUTS, CLASSES, BATCH = 784, 10, 64
WARM_UP_STEPS = 5


@dataclass
class Request:
    """A network to train, and for how long."""

    method: str
    rows: int
    seconds: float
    height: int
    width: int
    widths: list[int]
    connections: list[int]
    depth: int
    layers: list[list[int]]


def random_mask(inputs: int, units: int, connections: int) -> Tensor:
    return (torch.randperm(units * inputs) < connections).view(units, inputs).float()


def masked_layer(inputs: int, units: int, connections: int) -> nn.Module:
    """Mask the gradient in place, which is cheaper than masking the weights in each pass."""
    layer, mask = nn.Linear(inputs, units), random_mask(inputs, units, connections)
    layer.weight.data *= mask

    def mask_gradient(weight: Tensor) -> None:
        if weight.grad is not None:
            weight.grad *= mask

    layer.weight.register_post_accumulate_grad_hook(mask_gradient)
    return layer


class CSRProduct(torch.autograd.Function):
    """A sparse matrix times columns, with a gradient for its stored values only."""

    @staticmethod
    def forward(ctx, values: Tensor, columns: Tensor, layer: "CSRLayer") -> Tensor:  # type: ignore[no-untyped-def]
        ctx.layer, ctx.columns = layer, columns
        return layer.matrix @ columns

    @staticmethod
    def backward(ctx, *deltas: Tensor) -> tuple[Tensor, Tensor | None, None]:  # type: ignore[no-untyped-def]
        layer, delta = ctx.layer, deltas[0].contiguous()
        gradient = torch.sparse.sampled_addmm(layer.matrix, delta, ctx.columns.T, beta=0).values()
        if not ctx.needs_input_grad[1]:
            return gradient, None, None
        torch.index_select(layer.values, 0, layer.transposed_order, out=layer.transposed.values())
        return gradient, layer.transposed @ delta, None


class CSRLayer(nn.Module):
    """A layer over a column for each row. It keeps its transpose's pattern ready."""

    def __init__(self, inputs: int, units: int, connections: int) -> None:
        super().__init__()
        self.matrix = random_mask(inputs, units, connections).to_sparse_csr()
        self.matrix.values().copy_(torch.arange(1, connections + 1))
        self.transposed = self.matrix.to_dense().T.to_sparse_csr()
        self.transposed_order = self.transposed.values().long() - 1
        # The parameter shares the matrix's memory, so the fused optimiser can update it.
        self.values = nn.Parameter(self.matrix.values().normal_(std=0.1))
        self.bias = nn.Parameter(torch.zeros(units, 1))

    def forward(self, columns: Tensor) -> Tensor:
        product: Tensor = CSRProduct.apply(self.values, columns, self)
        return product + self.bias


class Transposed(nn.Module):
    def forward(self, matrix: Tensor) -> Tensor:
        return matrix.T.contiguous()


def hadamard(size: int) -> Tensor:
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / 2**0.5, hadamard(size // 2))


class SwitchNet(nn.Module):
    """A Switch Net of block width 1 whose first features are the class scores.

    A transform is two small matrix products, which is several times faster here
    than butterflies. The last one computes only the features that are read.
    """

    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.width, self.side = width, int(width**0.5)
        self.small, self.read_out = hadamard(self.side), hadamard(width)[:CLASSES].contiguous()
        self.signs = torch.randn(INPUTS).sign()
        self.slopes = nn.ParameterList(1 + 0.1 * torch.randn(width) for _ in range(depth))
        self.kinks = nn.ParameterList(0.1 * torch.randn(width) for _ in range(depth))

    def forward(self, rows: Tensor) -> Tensor:
        values = functional.pad(rows * self.signs, (0, self.width - INPUTS))
        for slope, kink in zip(self.slopes, self.kinks, strict=True):
            halfway = values.view(BATCH, self.side, self.side) @ self.small
            sums = torch.bmm(self.small.expand(BATCH, -1, -1), halfway).view(BATCH, self.width)
            values = sums * torch.addcmul(slope, kink, sums.detach().sign())
        return functional.linear(values, self.read_out)


def rounded(weight: Tensor) -> Tensor:
    """Round each channel to 4 bits, and pass the gradient straight through."""
    with torch.no_grad():
        step = 0.34 * weight.square().mean(list(range(1, weight.dim())), keepdim=True).sqrt()
        change = (weight / step).round().clamp(-8, 7) * step - weight
    return weight + change


class Stack(nn.Module):
    """Normalised convolutions. A layer is channels (0 for depthwise), window, stride and padding.

    A signal is an image of one row, which lets it have either layout, and ends in a mean and a maximum.
    """

    def __init__(self, request: Request, layout: torch.memory_format) -> None:
        super().__init__()
        self.layout, self.banks, self.norms, reads = layout, nn.ModuleList(), nn.ModuleList(), 1
        self.shape, self.is_signal = (BATCH, 1, request.height, request.width), request.height == 1
        for channels, window, stride, padding in request.layers:
            down = (1, 1, 0) if self.is_signal else (window, stride, padding)
            slide = (down[0], window), (down[1], stride), (down[2], padding)
            self.banks.append(nn.Conv2d(reads, channels or reads, *slide, groups=1 if channels else reads, bias=False))
            reads = channels or reads
            self.norms.append(nn.BatchNorm2d(reads))
        self.banks.to(memory_format=layout)  # type: ignore[call-overload, unused-ignore]
        self.read_out = nn.Linear(2 * reads if self.is_signal else reads, CLASSES)

    def forward(self, rows: Tensor) -> Tensor:
        values = rows.view(self.shape).contiguous(memory_format=self.layout)
        for bank, norm in zip(self.banks, self.norms, strict=True):
            sums = functional.conv2d(values, rounded(bank.weight), None, bank.stride, bank.padding, groups=bank.groups)
            values = functional.relu(norm(sums), inplace=True)
        if self.is_signal:
            values = torch.cat([values.mean((2, 3)), values.amax((2, 3))], 1)
        return functional.linear(values.flatten(1), rounded(self.read_out.weight), self.read_out.bias)


def build(request: Request) -> nn.Module:
    if request.method.startswith("stack"):
        return Stack(request, torch.contiguous_format if request.method == "stack" else torch.channels_last)
    if request.method == "switchnet":
        return SwitchNet(request.widths[0], request.depth)
    layers: list[nn.Module] = []
    for i, (inputs, units) in enumerate(itertools.pairwise([INPUTS, *request.widths, CLASSES])):
        if request.method == "dense":
            layers.append(nn.Linear(inputs, units))
        else:
            sparse_layer = CSRLayer if request.method == "csr" else masked_layer
            layers.append(sparse_layer(inputs, units, request.connections[i]))
        layers.append(nn.ReLU(inplace=True))
    if request.method == "csr":
        return nn.Sequential(Transposed(), *layers[:-1], Transposed())
    return nn.Sequential(*layers[:-1])


@functools.cache
def noise(rows: int, inputs: int) -> list[tuple[Tensor, Tensor]]:
    return [(torch.rand(BATCH, inputs), torch.randint(CLASSES, (BATCH,))) for _ in range(0, rows, BATCH)]


def rows_per_second(request: Request, batches: list[tuple[Tensor, Tensor]]) -> float:
    model = build(request)
    optimiser = torch.optim.AdamW(model.parameters(), lr=1e-3, fused=True)
    feed = itertools.cycle(batches)

    def step() -> None:
        rows, classes = next(feed)
        optimiser.zero_grad()
        functional.cross_entropy(model(rows), classes).backward()
        optimiser.step()

    for _ in range(WARM_UP_STEPS):
        step()
    steps, began = 0, time.process_time()
    while (spent := time.process_time() - began) < request.seconds:
        step()
        steps += 1
    return steps * BATCH / spent


def main() -> None:
    warnings.filterwarnings("ignore", message="Sparse CSR tensor support is in beta")
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    print(torch.__version__, flush=True)
    for line in sys.stdin:
        request = Request(**json.loads(line))
        print(rows_per_second(request, noise(request.rows, request.height * request.width)), flush=True)


if __name__ == "__main__":
    main()
