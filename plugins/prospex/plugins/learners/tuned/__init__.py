"""The default learner: a hidden hub and a forest, with tables tuned to answer partial questions.

The hub sorts cases into kinds. It is the parent of the outcome and of each feature that bears
on it, and a feature may have one other feature as a parent too. Tables start as counts, and
are then tuned on rows with most features hidden, which is how people will ask.
"""

from prospex import Network
from prospex.plugin import Learner, LearningJob, hookimpl


def _learn(job: LearningJob) -> Network:
    from prospex.plugins.learners.tuned.learning import learn

    return learn(job)


@hookimpl
def prospex_learners() -> list[Learner]:
    """Give the learner."""
    return [Learner("tuned", _learn)]
