"""How each system of romanisation spells a syllable, without tones, accents or apostrophes."""

import re
from itertools import product


def _table(written: str) -> dict[str, list[str]]:
    return {key: values.split(",") for key, values in (each.split("=") for each in written.split())}


_PINYIN = re.compile("([zcs]h|[b-df-hj-np-tw-z]|)(.*)")
_WADE_INITIALS = _table("b=p d=t g=k j=ch q=ch x=hs,sh zh=ch r=j,r z=ts c=ts")
_WADE_FINALS = _table(
    "ian=ien,ian ie=ieh,ie ong=ung,ong iong=iung ue=ueh ve=ueh v=u uo=o,uo ui=ui,uei iu=iu,iou"
)
_WADE_SYLLABLES = _table(
    "zhi=chih,chi chi=chih,chi shi=shih,shi ri=jih zi=tzu,tze,tsu,tse ci=tzu,tze,tsu"
    " si=ssu,szu,sze ge=ko,ke ke=ko,ke he=ho,he e=o,e le=lo,le er=erh,er yan=yen,yan ye=yeh,ye"
    " you=yu,you,yo yong=yung,yong yue=yueh,yue yi=i,yi,yee,ee ying=ying,ing li=li,lee luo=lo,luo"
    " guo=kuo hui=hui,huei,hwei hua=hua,hwa huang=huang,hwang huan=huan,hwan yang=yang,young"
    " yu=yu,yuh jun=chun,jiun qun=chun,chiun xu=hsu,shiu,shyu xue=hsueh,shiue ze=tse,tze xi=hsi"
    " ru=ju,ru rui=jui,ruei,rui,ray"
)
# Left over from Gwoyeu Romatzyh, or by ear.
_WADE_SYLLABLES |= _table(
    "jiu=chiu,chiou,jeou zhe=che,je,jer zheng=cheng,jeng zhen=chen,jen jin=chin,gin"
)
_ROMATZYH_INITIALS = _table("zh=j,ch q=ch x=sh z=tz c=ts")
_ROMATZYH_FINALS = _table(
    "a=ah e=eh i=ih u=uh ao=au,aur ang=arng en=ern eng=erng in=yn ing=yng ong=ong,orng ua=uah,wa"
    " iao=iau ian=yan iang=yang iong=yong,iung iu=iou,you uan=wan van=iuan,yuan vn=iun,yun v=iu,yu"
)
_TONGYONG_INITIALS = _table("zh=jh q=c x=s")
_TONGYONG_SYLLABLES = _table("wen=wun weng=wong feng=fong meng=mong peng=pong zi=zih ci=cih si=sih")

_JYUTPING = re.compile("(ng(?=.)|[gk]w|[b-df-hj-np-tw-z](?=[aeiouy])|)(.*)")
_CANTONESE_INITIALS = _table("b=p,b d=t,d g=k gw=kw z=ch,ts c=ch,ts s=s,sh j=y,i w=w,v")
_CANTONESE_FINALS = _table(
    "aa=a,ah,ar aai=ai aau=au,ao aam=am aan=an aang=ang aap=ap aat=at aak=ak,ack au=au,ao,ow"
    " am=am,um an=an,un ap=ap,up at=at,ut ak=ak,uck ei=ei,ee,i,ay eng=eng,ang i=i,ee iu=iu,io,ew"
    " ing=ing,eng ik=ik,ick,ek o=o,oh,or oi=oi,oy ou=o,ou ok=ok,ock u=u,oo un=un,oon ung=ung,ong"
    " uk=uk,ook,ok oe=oe,eu oeng=eung,eong oek=euk,eok eoi=ui,oi,uey eon=un,on eot=ut yu=u,ue,yu"
    " yun=uen,un yut=uet,ut"
)
_CANTONESE_SYLLABLES = _table(
    "si=sze,si,see,shi,sz zi=chi,tsz,tze,tse,chee ci=chi,tsz,tze,chee jyu=yu,yue,yee,u ji=yi,yee,i"
)
_CANTONESE_SYLLABLES |= _table("waa=wa,wah,hwa,va wu=wu,woo,vu")


def pinyin(syllable: str) -> set[str]:
    """Passports write ü as yu, and keyboards as v."""
    return {syllable.replace("v", vowel) for vowel in ("v", "u", "yu")}


def wade_giles(syllable: str) -> set[str]:
    """As Taiwan writes it, with the liberties that are common there."""
    if syllable in _WADE_SYLLABLES:
        return set(_WADE_SYLLABLES[syllable])
    return _combined(_PINYIN, syllable, _WADE_INITIALS, _WADE_FINALS)


def romatzyh(syllable: str) -> set[str]:
    """The commoner tonal spellings of Gwoyeu Romatzyh, which Taiwan's names mix with others."""
    syllable = re.sub("(?<=[jqx])u", "v", syllable)
    return _combined(_PINYIN, syllable, _ROMATZYH_INITIALS, _ROMATZYH_FINALS)


def tongyong(syllable: str) -> set[str]:
    if syllable in _TONGYONG_SYLLABLES:
        return set(_TONGYONG_SYLLABLES[syllable])
    syllable = re.sub("(?<=[jqxln])v|(?<=[jqx])u", "yu", syllable).replace("iong", "yong")
    syllable = re.sub("(?:(?<=h)|(?<=r))i$", "ih", syllable)
    return _combined(_PINYIN, syllable, _TONGYONG_INITIALS, {"ui": ["uei"], "iu": ["iou"]})


def cantonese(jyutping: str) -> set[str]:
    """As Hong Kong's and Macau's identity cards write it."""
    if jyutping in _CANTONESE_SYLLABLES:
        return set(_CANTONESE_SYLLABLES[jyutping])
    spelled = _combined(_JYUTPING, jyutping, _CANTONESE_INITIALS, _CANTONESE_FINALS)
    return {each.replace("ii", "i").replace("yy", "y") for each in spelled}


def _combined(
    parts: re.Pattern[str],
    syllable: str,
    initials: dict[str, list[str]],
    finals: dict[str, list[str]],
) -> set[str]:
    initial, final = parts.findall(syllable)[0]
    return set(map("".join, product(initials.get(initial, [initial]), finals.get(final, [final]))))


# Spellings of surnames that follow none of the rules: Hokkien, Teochew, Hakka and older habits.
CUSTOMARY_SURNAMES = _table(
    "lee=李,利 lie=李 tan=陈 chin=陈 lim=林 ong=王,翁 ng=黄,吴,伍 ooi=黄 wee=黄 goh=吴"
    " woo=吴,胡 teo=张 teoh=张 chong=张,庄,钟 chua=蔡 choy=蔡 koh=许 khaw=许 khoo=邱,丘"
    " yeo=杨 yeoh=杨 young=杨 yong=杨 low=刘,罗 liew=刘 lew=刘 loh=罗 law=罗 loo=卢,吕"
    " tay=郑 teh=郑 soh=苏 soo=苏 sim=沈 yap=叶 foo=符,傅 chia=谢 seah=佘,谢 cheah=谢"
    " shieh=谢 ang=洪 heng=王,邢 quek=郭 kwek=郭 kuok=郭 gou=郭 chew=周 chow=周,邹 chou=周"
    " toh=卓,杜 neo=梁 phua=潘 poon=潘 soong=宋 soon=孙 koo=辜,顾,古 hwang=黄 tsao=曹"
    " chao=赵 kung=孔,龚 tung=董 yee=余 louie=雷 jiang=江 chiou=邱 liou=刘 shyu=徐,许"
    " sheu=许 jeng=郑 doo=杜 szeto=司徒 seto=司徒 auyeung=欧阳 auyong=欧阳"
)
