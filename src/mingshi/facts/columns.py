"""What a knowledge base's column says, going by its header."""

import re
from dataclasses import replace
from functools import lru_cache

from mingshi.facts.record import BIRTH, DEATH, ETHNICITY, IDENTITY, ORIGIN, SEX, TYPE
from mingshi.names.bearers import expected_bearers
from mingshi.records import Entry
from mingshi.text.fold import name_key

AGE, EMPLOYER, DEPARTMENT, TITLE, PERIOD = "age", "employer", "department", "title", "period"
LIFE, DYNASTY = "life", "dynasty"
# Words that may hold any fact; those that are only topic; those about others, and about nobody.
PROSE, BACKGROUND, ASSOCIATE, BOOKKEEPING = "prose", "background", "associate", "bookkeeping"

# The first that is found in a header decides.
_FIELDS = {
    BOOKKEEPING: """
        风险 等级$ 级别$ 评[级分] 得分 分[值数] 权重 更新 录入 创建 修改 采集 入库
        (?:列入|加入|登记)(?:日期|时间) 核[查实] 复[核查] 审核 客户经理$
        (?:操作|经办|填报|维护|跟进|登记)[人员] 来源 出处 批次 状态$ 标[签记]$ 名单 电话 手机 传真
        邮[箱编件政] 联系方式 联络 微信 qq 账[号户] 卡号 链接 网址 (?<![证件份照一])[案文序编]号$
        证件(?:类型|种类|名称) 有效期 金额 余额 额度 是否 数据
        risk score rating priority updat modif created added listed(?:on|date) listing
        ^documents$ ^grouping ^possiblysame$ ^listed$
        (?:first|last)(?:seen|change) review source dataset status batch phone mobile ^tel fax email
        url link$ website account amount program sanction ^tags?$ ^idtype expir ^topics?$""",
    ASSOCIATE: """
        配偶 父 母亲 子女 亲属 家属 家庭成员 关联人 联系人 法定代表 法人代表 ^法人 实际控制人
        spouse father mother child relative associate contact""",
    SEX: "性别 ^称[谓呼]$ ^sex ^gender ^salutation",
    LIFE: "生[卒殁] ^lifespan",
    DYNASTY: "^[朝时]代$ ^dynasty",
    ORIGIN: """
        籍贯 户籍 户口 出生地 原籍 祖籍 家乡 住[址所] 地址 居住 现居 所在(?:地|省|市|城市)
        ^(?:地区|省份?|城市|区县)$ birthplace placeofbirth ^pob$ hometown nativeplace address
        residence ^(?:city|province|region|location)$""",
    DEATH: "死亡 去世 逝世 卒 death died ^dod$",
    BIRTH: "出生 生日 生年 birth born ^[dy]ob$",
    AGE: "年龄 ^岁数 ^age$",
    IDENTITY: """
        身[份分][证号] 证件 证号 护照 信用代码 统一编号 ^id(?:no|num|card) identi(?:ty|fi)
        nationalid passport registrationn ^hkid creditcode ^uscc""",
    ETHNICITY: "民族 族别 ethnic",
    TYPE: """
        ^(?:主体|实体|对象|客户)(?:类[型别]|性质)$
        ^(?:类别|性质|schema|entitytype|category|kind)$""",
    PERIOD: "任期 任职(?:时间|日期|期间|起止) tenure ^term$",
    BACKGROUND: "毕业 院校 学历 学位 专业 行业 类型 性质 school educat alma industry",
    PROSE: "简介 经历 履历",
    TITLE: """
        职[务位称衔级业] 岗位 头衔 ^身[份分]$ [现曾原历]任$ 任职$ [现原]职$ position title
        ^(?:job|post|role|occupation|profession)""",
    DEPARTMENT: "部门 科室 院系 处室 department division ^unit$",
    EMPLOYER: """
        单位 机构 机关 公司 企业 雇主 供职 就职 任职 所属 所在 学校 医院 球队 俱乐部 employer compan
        organi[sz]ation ^org$ affiliat institution firm workplace agency""",
}
_PATTERNS = {field: re.compile("|".join(words.split())) for field, words in _FIELDS.items()}
_OF_A_WHOS_WHO = (
    *("documents", "first_seen", "last_seen", "grouping", "grouping_basis", "possibly_same"),
    *("listed", "sources", "sourced_facts"),
)
_FORMER = re.compile("^[原曾前历]|former|previous|past")


@lru_cache(maxsize=1024)
def field_of(header: str) -> str:
    key = name_key(header[:60]).replace("_", "")
    return next((field for field, found in _PATTERNS.items() if found.search(key)), PROSE)


def is_former(header: str) -> bool:
    return bool(_FORMER.search(name_key(header[:60])))


def bookkeeping(entry: Entry) -> dict[str, str]:
    """Return the columns that describe no one, but not a who's who's account of its own making."""
    found = {header: value for header, value in entry.columns if field_of(header) == BOOKKEEPING}
    if "grouping_basis" in found:
        return {header: value for header, value in found.items() if header not in _OF_A_WHOS_WHO}
    return found


def without_bookkeeping(entry: Entry) -> Entry:
    return replace(entry, columns=tuple(c for c in entry.columns if field_of(c[0]) != BOOKKEEPING))


def says_nothing(entry: Entry) -> bool:
    """Whether the entry is only a name, and one that others may bear."""
    return (
        not any(field_of(header) != BOOKKEEPING for header, _ in entry.columns)
        and not entry.text.replace(entry.name, "").strip(" \t\r\n。，.,-—/无")
        and expected_bearers(name_key(entry.name)) > 1
    )
