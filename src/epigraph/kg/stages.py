"""Which stages must work through what an activity did. It awaits them until they have."""

from pyoxigraph import NamedNode

from epigraph.kg.vocabulary import EG

_AFTER_NEW_OR_LOST_CLAIMS = (EG.Cartography, EG.Critique, EG.Shift)
FOLLOWED_BY: dict[NamedNode, tuple[NamedNode, ...]] = {
    EG.Scouting: (EG.Cataloguing, *_AFTER_NEW_OR_LOST_CLAIMS),
    EG.Cataloguing: _AFTER_NEW_OR_LOST_CLAIMS,
    EG.Remembering: _AFTER_NEW_OR_LOST_CLAIMS,
    EG.Retirement: _AFTER_NEW_OR_LOST_CLAIMS,
    EG.Erasure: _AFTER_NEW_OR_LOST_CLAIMS,
    EG.Cartography: (EG.Editing, EG.Shift),
    EG.Critique: (EG.Shift,),
    EG.Editing: (EG.Shift,),
    EG.Resolving: (EG.Shift,),
    EG.FactCheck: (EG.Shift,),
}


def stage_name(stage: NamedNode) -> str:
    return stage.value.removeprefix(EG.base)
