"""How the figures are shown."""


def print_table(title: str, rows: list[dict[str, str]]) -> None:
    print(f"\n{title}")
    widths = {name: max(len(name), *(len(row[name]) for row in rows)) for name in rows[0]}
    for row in [{name: name for name in widths}, *rows]:
        label, *cells = (row[name].rjust(width) for name, width in widths.items())
        print("  " + "   ".join([label.strip().ljust(len(label)), *cells]), flush=True)


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"
