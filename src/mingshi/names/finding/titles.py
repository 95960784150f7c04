"""The titles that follow a surname, as in 王董事长."""

import re

_HEADS = "省市县区镇乡村部厅局处科所院校厂矿行会社队馆站司署园店组"
_RANKED = [
    *re.findall(
        r"\w+", "董事长 总经理 总裁 总监 书记 主席 主任 经理 教授 教练 秘书长 理事长 执行长"
    ),
    *re.findall(r"\w+", "检察长 总统 主委 总干事 总工程师"),
    *(f"{head}长" for head in _HEADS),
]
_UNRANKED = re.findall(
    r"\w+",
    "院士 董秘 独立董事 董事 监事 委员 议员 律师 医生 医师 老师 老板 创始人 创办人 法官 警官",
)
TITLES = sorted([*_RANKED, *(f"副{title}" for title in _RANKED), *_UNRANKED], key=len, reverse=True)
TITLE = re.compile("|".join(TITLES))
# Whoever is called so belongs to the firm that the text is about.
INSIDER = re.compile("董事|监事|股东|控制人|实控人|高管|总经理|总裁|代表人|负责人")
