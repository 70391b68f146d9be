"""Every option, declared once. Flags, Python keywords and formula text all pass through `Options.given`."""

from xlpca.options.declared import DECLARED, FEWEST_RESAMPLES, Options, Scope, names_in
from xlpca.options.kinds import FLAG, Kind, spell_items
from xlpca.options.spelling import quoted

__all__ = ["DECLARED", "FEWEST_RESAMPLES", "FLAG", "Kind", "Options", "Scope", "names_in", "quoted", "spell_items"]
