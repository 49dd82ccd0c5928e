"""The grammatical words of some languages. A phrase that is found neither starts nor ends with one.

A *connector* may stand inside a phrase, as in "bank of england". The other function words are in no phrase.
"""

from typing import NamedTuple


class FunctionWords(NamedTuple):
    connectors: str
    others: str


ENGLISH = FunctionWords(
    "a an and at by de for from in of on or per the to with without",
    """about above across after again against all along also although always am among another any are around as be
    because been before being below between both but can can't cannot could did didn't do does doesn't don't during
    each either even ever every few had has have having he her here hers herself him himself his how however i i'm if
    into is isn't it it's its itself just let let's many may me might more most much must my myself neither never no nor
    not now off often only onto other our ours ourselves out over rather same shall she should since so some such than
    that that's their theirs them themselves then there therefore these they this those though through throughout thus
    too toward towards under unless until up upon us very was we we're we've were what when where whether which while
    who whom whose why will within won't would yet you you're your yours yourself""",
)
GERMAN = FunctionWords(
    "am an auf das dem den der des die für im in und vom von zu zum zur",
    """aber als auch aus bei bis da dass diese diesem diesen dieser dieses du durch ein eine einem einen einer eines er
    es gegen haben hat hatte ich ihr ihre ist kann können man mehr mit muss nach nicht noch nur oder ohne schon sehr
    sein seine sich sie sind so soll um unter über vor war waren was wenn werden wie wir wird worden wurde wurden""",
)
FRENCH = FunctionWords(
    "à au aux d d' de des du en et l l' la le les pour sans sur",
    """a ai ainsi aussi avait avec c c' ce ces cet cette comme dans dont elle elles est été était être il ils j j' je
    leur leurs lui mais même n n' ne nous on ont ou où par pas peut plus qu qu' que qui s s' sa se ses si son sont tous
    tout très un une vous y""",
)
SPANISH = FunctionWords(
    "a al de del el en la las los para por sin y",
    """aunque como con cuando donde e ella entre era es esta está están este esto fue ha había han hasta hay le les lo
    más me muy ni no nos o pero puede que se ser si sido sobre son su sus también todo todos un una ya él""",
)
ITALIAN = FunctionWords(
    "a al alla da dal dalla degli dei del della delle dello di e in per",
    """ai alle anche che chi ci come con cui ed era essere gli ha hanno i il la le lo ma mi ne nei nel nella non o più
    può quando quello questa questo se si sono sua sul sulla suo tra un una uno è""",
)
PORTUGUESE = FunctionWords(
    "a ao da das de do dos e em na no para por sem",
    """as aos com como ela ele entre era essa esse esta este está foi foram há já mais mas muito nas nos não o os ou
    pela pelo pode quando que se ser seu sua são também tem um uma à é""",
)
DUTCH = FunctionWords(
    "aan de den der en het in op te van voor",
    """al als bij dan dat deze die dit door een er had hebben heeft hij hun ik is je kan maar met naar niet nog of om
    ook over tot uit was wat we werd worden wordt ze zich zijn zo zou""",
)
SCANDINAVIAN = FunctionWords(  # Danish, Norwegian and Swedish share most of theirs
    "af av for för i och og på til till",
    """at att blev blir ble de dem den denne der det dette du eller en er et ett fra från han har hade hadde havde hon
    hun ikke inte jag jeg kan man med men må når när om også också seg sig sin ska skal som så var ved vi vil å är""",
)
RUSSIAN = FunctionWords(
    "в для и на о по с",
    """а бы был была были было быть во все вы да до его ее если есть же за из или их к как когда который ли мы не но он
    она они от при со так также то только у уже что чтобы это этого этом я""",
)

FUNCTION_WORDS_OF_LANGUAGE = {
    name: words
    for names, words in {
        "en eng english": ENGLISH,
        "de deu ger german": GERMAN,
        "fr fra fre french": FRENCH,
        "es spa spanish": SPANISH,
        "it ita italian": ITALIAN,
        "pt por portuguese": PORTUGUESE,
        "nl nld dut dutch": DUTCH,
        "da dan danish no nb nn nor nob nno norwegian sv swe swedish": SCANDINAVIAN,
        "ru rus russian": RUSSIAN,
    }.items()
    for name in names.split()
}


def function_words_of(language: str) -> tuple[set[str], set[str]]:
    """The connectors and the other function words of a language, if they are listed. Without one, it is English."""
    words = FUNCTION_WORDS_OF_LANGUAGE.get(language or "en", FunctionWords("", ""))
    return set(words.connectors.split()), set(words.others.split())
