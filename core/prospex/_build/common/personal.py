"""Tells people's names and contact details, by a column's name and by its values."""

import re
from collections.abc import Sequence

import numpy as np

from prospex._build.common.columns import FEW, Column
from prospex._build.common.words import PEOPLE, ROLES, is_named, mentions, names_things
from prospex._variables.scales import scale_of

# Common in several parts of the world, and no everyday word. A column needs only a share of them.
_NAMES = frozenset(
    """aaron abdi abdul abdullah adam adams ahmad ahmed aisha alan albert alejandro alex
    alexander ali alice alicia allen alvarez amanda amina amir amit amy ana anderson andrea
    andreas andrew andriy angela ann anna anne anthony antonio arthur ashley ayse bailey baker
    barbara ben benjamin bernard betty bob bondarenko brandon brenda brian bruno campbell carl
    carlos carmen carol caroline carter catherine chan charles charlotte chen chloe chris
    christine christopher claire clara clark collins cruz cynthia daniel dave david davies davis
    deborah dennis diallo diana diane diaz diego dmitri donald donna dorothy dubois edward
    edwards elena elizabeth ella emily emma eric eva evans eve farah fatima fatma fernandez
    fernando fischer flores francesco francisco frank garcia gary george giovanni giuseppe gomez
    gonzalez grace gregory gupta hall hannah hans harris harry hassan helen henry hernandez
    hiroshi huang hughes hussain hussein ibrahim igor irina isaac isabel isabella ivan ivanov
    jack jackson jacob james jane janet jason javier jean jeffrey jennifer jessica joan joao joe
    john johnson jonathan jones jorge jose joseph joshua juan julia julie justin karen kate
    katherine kaur kelly kenneth kevin khalid khan kim kovalenko kowalski kumar larry laura
    lauren lee leila leo lewis li liam lin linda lisa liu lopez lucas lucy luis mahmoud manuel
    marco margaret maria mariam marie mario mark marta martha martin martinez mary maryam
    matthew mehmet mei melissa meyer mia michael michelle miguel mike miller mitchell mohamed
    mohammad mohammed moore morales morris muhammad muller müller murphy musa mustafa nadia
    nancy natalia nelson nguyen nicholas nicole nina noah noor novak nowak okafor oksana olena
    olga oliver olivia omar ortiz pablo pamela parker patel patricia patrick paul pedro perez
    peter petrov phillips pierre priya rachel rahman rahul raj ramirez rebecca reyes richard
    rivera robert roberts robinson rodriguez roger ronald rosa rossi ruth ryan sam samantha
    samuel sanchez sandra santos sara sarah sato schmidt schneider scott sean sergei shah sharma
    sharon shevchenko silva simon singh smith sofia sophia sophie stefan stephanie stephen steve
    steven stewart susan suzuki tanaka taylor teresa thomas thompson tim timothy tom torres tran
    traore turner victor walker walter wang weber wei william williams wilson wong wright wu
    yang yilmaz yusuf zainab zhang zhao zoe""".split()  # noqa: SIM905
)
_PARTS = "first|last|full|sur|given|family|middle|maiden|nick|fore|legal|preferred|birth|display"
_NAME_COLUMN = rf"(.* )?({_PARTS}|{PEOPLE}|{ROLES})( s)? ?names?( ?\d)?|[flm] ?name"
_NAME_COLUMN += rf"|(({_PARTS}) )?initials|({_PARTS}) initial"
_NAME_COLUMN += rf"|name ({_PARTS}|of .*({PEOPLE}|{ROLES}))|(vor|nach)name"
# In the page's other languages. "Nombre" alone is also French for a count.
_NAME_COLUMN += (
    r"|(noms?|pr[eé]noms?)( (et )?pr[eé]noms?| de famille| complet| du (patient|client))?"
)
_NAME_COLUMN += (
    r"|((primer|segundo|nombres? y) )?apellidos?|nombre (completo|del? (paciente|cliente))"
)
_NAME_COLUMN += r"|الاسم( (الأول|الاول|الكامل|الثلاثي))?|اسم (العائلة|الأب|الأم|المريض|المستفيد)"
_MAYBE_NAME_COLUMN = rf"first|last|given|middle|names?|nombre|(.* )?({ROLES})|.* by|assigned to"
_CONTACT_WORDS = "(tele|cell ?)?phone|mobile|cell|tel|fax|whatsapp|e ?mail|address|addr|street|iban"
_CONTACT_WORDS += "|t[eé]l[eé]phone|t[eé]l|portable|courriel|adresse"
_CONTACT_WORDS += "|tel[eé]fono|m[oó]vil|celular|correo|direcci[oó]n|(ال)?(هاتف|جوال|عنوان)"
_CONTACT_COLUMN = rf"(.* )?({_CONTACT_WORDS}|contact|ip)( ?(no|nr|num|number|line|details))? ?\d*"
_WORD = r"[^\W\d_](?:[^\W\d_]|['’.-])*"
_NAME = re.compile(rf"{_WORD}(,?[ _]{_WORD}){{0,4}}")
_TITLED = re.compile(rf"(.*, )?((Mr|Mrs|Ms|Miss|Dr|Prof)\.?|([A-Z]\. ?)+) [A-Z]{_WORD}.*")
_CONTACT = re.compile(
    r".*[^\s@]@[^\s@]+\.\w.*"
    r"|(\+\d|00?\d|\(\d+\))([ ./()-]*\d){7,13}|\d{3}[-. ]\d{3}[-. ]\d{4}( ?x\d+)?|\d{3}-\d\d-\d{4}"
    r"|(\d{1,3}\.){3}\d{1,3}|[A-Z]{2}\d\d( ?[A-Z\d]{4}){3,7} ?\w{0,3}"
    r"|(?i:(.*, )?\d+[a-z]?,? (\w+ ){1,3}"
    r"(street|st|road|rd|avenue|ave|lane|ln|drive|dr|close|way|court|boulevard|blvd)\b.*)"
)
_DATE = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d{2,4}.*")  # as "01.02.2023" starts like a phone number
_LEVELS_READ = 500
_CONTACT_SHARE = 0.1  # of the levels; the others may say "none", or be mistyped
_KNOWN_SHARE = 0.25  # of the levels, at which names of people outnumber those of towns or ships
_SHORTEST_PHONE = 100_000


def _tokens(level: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", level.casefold())


def _spread(levels: Sequence[str]) -> list[str]:
    return [level[:200].strip() for level in levels[:: len(levels) // _LEVELS_READ + 1]]


def is_personal(column: Column) -> bool:
    """Whether it holds names or contact details, however many rows share each."""
    if column.kind != "category":
        is_long = column.kind == "number" and (column.values >= _SHORTEST_PHONE).any()
        return bool(is_long and is_named(column.name, _CONTACT_COLUMN))
    levels = _spread(column.levels)
    contacts = sum(bool(_CONTACT.fullmatch(own) and not _DATE.fullmatch(own)) for own in levels)
    if contacts and contacts >= _CONTACT_SHARE * len(levels) and not names_things(column.name):
        return True
    if is_named(column.name, _CONTACT_COLUMN):  # but "phone" may say yes or no, or name a brand
        numbered = sum(bool(re.search(r"\d{6}|\d.* .*[^\W\d]{3}|\w{4} \d", own)) for own in levels)
        return len(levels) > FEW or (numbered > len(levels) / 2 and not scale_of(levels))
    return is_named(column.name, _NAME_COLUMN) or _are_names(column.name, levels)


def _are_names(name: str, levels: list[str]) -> bool:
    if not levels or names_things(name):
        return False
    names = [own for own in levels if _NAME.fullmatch(own) or _TITLED.fullmatch(own)]
    known = sum(bool(_TITLED.fullmatch(own) or _NAMES.intersection(_tokens(own))) for own in names)
    if is_named(name, _MAYBE_NAME_COLUMN) and len(names) > len(levels) / 2:
        return known >= _KNOWN_SHARE * len(levels) or (len(names) > FEW and not scale_of(levels))
    share = _KNOWN_SHARE / (3 if mentions(name, "name") else 1)
    return known >= max(share * len(levels), 5) or known >= max(len(levels) * 0.6, 2)


def is_part_of(column: Column, whole: Column) -> bool:
    """Whether its words are, row by row, among those of a name or an address such as an e-mail."""
    if column.kind != "category" or whole.kind != "category" or len(column.levels) <= FEW // 2:
        return False
    if names_things(column.name) or mentions(column.name, "title|salutation|domain"):
        return False
    rows = np.flatnonzero(~np.isnan(column.values + whole.values))[:100]
    pairs = (
        (set(_tokens(column.levels[int(own)])), _tokens(whole.levels[int(other)]))
        for own, other in zip(column.values[rows], whole.values[rows], strict=True)
    )
    return sum(bool(part) and part <= {*words} for part, words in pairs) > 0.8 * len(rows)
