"""Muon (Jordan and others, 2024) for a stack of matrices: momentum, made orthogonal."""

import math

import torch
from torch import Tensor, nn

MOMENTUM = 0.95
# The paper's polynomial, which takes every singular value close to one in a few rounds.
POLYNOMIAL = (3.4445, -4.775, 2.0315)
ROUNDS = 5
MAX_GRADIENT = 4.0


class Muon:
    def __init__(self, stack: Tensor, decay: float) -> None:
        self.stack, self.decay = stack, decay
        self.mean = torch.zeros_like(stack)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        gradient, self.stack.grad = self.stack.grad, None
        assert gradient is not None
        self.mean.lerp_(gradient, 1 - MOMENTUM)
        matrices = gradient.lerp(self.mean, MOMENTUM).flatten(2)
        matrices = (matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)).bfloat16()
        linear, cubic, quintic = POLYNOMIAL
        for _ in range(ROUNDS):
            gram = matrices @ matrices.mT
            factor = torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic)
            matrices = torch.baddbmm(matrices, factor, matrices, beta=linear)
        # This makes a step about as long as one of Adam's at the same rate.
        scale = 0.2 * math.sqrt(matrices.shape[2])
        self.stack.mul_(1 - rate * self.decay).sub_(matrices.view_as(gradient), alpha=rate * scale)


class Optimiser:
    """Muon for a model's stack of matrices, and Adam for the rest."""

    def __init__(self, model: nn.Module, stack: Tensor, decay: float) -> None:
        self.model, self.muon = model, Muon(stack, decay)
        others = [parameter for parameter in model.parameters() if parameter is not stack]
        self.adam = torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=decay / 4, fused=True)

    def step(self, loss: Tensor, rate: float) -> None:
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self.model.parameters(), MAX_GRADIENT)
        self.adam.param_groups[0]["lr"] = rate
        self.adam.step()
        self.adam.zero_grad()
        self.muon.step(rate)
