"""Chinese names in Latin letters: pinyin, Wade-Giles and Cantonese spellings."""
