const known = navigator.languages.map((code) => code.slice(0, 2)).find((code) => /zh|en/.test(code));
document.documentElement.lang = known ?? "en";
