"""How control can leave a statement: the algebra behind path counts and essential complexity."""

from typing import NamedTuple

MOST_PATHS = 999_999_999


class Flow(NamedTuple):
    """The paths through a statement, by where they end.

    As in the published data, `throw` and `continue` end no path.
    """

    onward: int = 0
    returns: int = 0
    breaks: int = 0
    continues: int = 0  # statements, not paths
    tangled: int = 0  # decisions that structured programming could not have written

    @property
    def paths(self) -> int:
        return min(MOST_PATHS, self.onward + self.returns + self.breaks)

    @property
    def essential(self) -> int:
        """A lone early exit can be written as an else, so 2 is never the answer."""
        return 1 + self.tangled if self.tangled > 1 else 1

    @property
    def is_structured(self) -> bool:
        return not (self.returns or self.breaks or self.continues or self.tangled)

    def then(self, after: "Flow") -> "Flow":
        if after is STRAIGHT:
            return self
        if self is STRAIGHT:
            return after
        return Flow(
            min(MOST_PATHS, self.onward * after.onward),
            min(MOST_PATHS, self.onward * after.returns + self.returns),
            min(MOST_PATHS, self.onward * after.breaks + self.breaks),
            self.continues + after.continues,
            self.tangled + after.tangled,
        )


STRAIGHT = Flow(onward=1)
RETURN, BREAK, CONTINUE = Flow(returns=1), Flow(breaks=1), Flow(onward=1, continues=1)


def either(branches: list[Flow], decisions: int) -> Flow:
    flow = Flow(*map(sum, zip(*branches, strict=True)))
    all_return = not (flow.onward or flow.breaks or flow.tangled)
    if flow.is_structured or all_return:
        return flow
    return Flow(*flow[:-1], flow.tangled + decisions)


def loop(body: Flow, *, may_skip: bool) -> Flow:
    """A loop's body is taken once or not at all."""
    onward = may_skip + body.onward + body.breaks
    return Flow(onward, body.returns, tangled=body.tangled + (not body.is_structured))
