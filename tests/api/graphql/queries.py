"""Random valid queries, with aliases, repeats, fragments, directives and variables."""

from graphql import get_named_type, is_abstract_type, is_leaf_type

# For an argument, values that work and values that are refused.
ARGUMENTS = {
    "first": [0, 1, 2, 3, 5000],
    "after": ["no-such-cursor"],
    "ruleset": ["mayhem-40k", "coc-40k", "coc-40k@1.0.0", "nowhere"],
    "id": ["regroup", "ambush", "infantry", "dice", "nothing"],
    "ref": ["mayhem-40k/ambush", "wh40k-5e/dice", "nothing"],
    "text": ["night", "pinned"],
    "confirmed": [True, False],
}
PAGED = ("first", "confirmed", "after")


class Query:
    """One query in the making. `roots` gives each root field that it may use some sets of arguments."""

    def __init__(self, schema, random, operation, roots):
        self._schema, self._random = schema, random
        self._definitions, self._fragments, self.variables = [], [], {}
        root = schema.mutation_type if operation == "mutation" else schema.query_type
        names = random.choices(list(roots), k=random.randint(1, 3))
        fields = [self._wrapped(root, self._field(root, name, 0, random.choice(roots[name]))) for name in names]
        definitions = f"({', '.join(self._definitions)})" if self._definitions else ""
        self.text = f"{operation} {definitions} {{ {' '.join(fields)} }} {' '.join(self._fragments)}"

    def _chance(self, share):
        return self._random.random() < share

    def _selection(self, kind, depth):
        names = [name for name, field in kind.fields.items() if self._is_cheap(name, field, depth)]
        chosen = self._random.choices([*names, "__typename"], k=self._random.randint(1, 5))
        parts = [self._wrapped(kind, self._field(kind, name, depth)) for name in chosen]
        if is_abstract_type(kind):
            narrow = self._random.choice(self._schema.get_possible_types(kind))
            name = self._random.choice([each for each in narrow.fields if each not in kind.fields])
            parts.append(self._wrapped(narrow, self._field(narrow, name, 9, alias=True), always=True))
        return f"{{ {' '.join(parts)} }}"

    def _is_cheap(self, name, field, depth):
        heavy = name in ("conversions", "operations")
        return is_leaf_type(get_named_type(field.type)) or (depth < 4 and not heavy)

    def _field(self, parent, name, depth, given=None, alias=False):
        if name == "__typename":
            return name
        field = parent.fields[name]
        if given is None:
            wanted = [each for each in field.args if each == "id" or (each in PAGED and self._chance(0.25))]
            given = {each: self._random.choice(ARGUMENTS[each]) for each in wanted}
            given |= {"first": 2} if "first" in field.args and "first" not in given else {}
        arguments = ", ".join(f"{each}: {self._value(field.args[each].type, value)}" for each, value in given.items())
        # Fields that share a key have to agree, so only those without arguments are left to merge.
        key = f"k{self._random.getrandbits(24)}: " if alias or arguments or self._chance(0.2) else ""
        kind = get_named_type(field.type)
        below = "" if is_leaf_type(kind) else self._selection(kind, depth + 1)
        return f"{key}{name}{f'({arguments})' if arguments else ''} {self._directive()} {below}"

    def _wrapped(self, kind, text, always=False):
        if not always and self._chance(0.7):
            return text
        if self._chance(0.5):
            condition = f"on {kind.name}" if always or self._chance(0.5) else ""
            return f"... {condition} {self._directive()} {{ {text} }}"
        name = f"F{len(self._fragments)}"
        self._fragments.append(f"fragment {name} on {kind.name} {{ {text} }}")
        return " ".join(f"...{name} {self._directive()}" for _ in range(self._random.randint(1, 2)))

    def _directive(self):
        names = [name for name in ("skip", "include") if self._chance(0.08)]
        return " ".join(f"@{name}(if: {self._value('Boolean!', self._chance(0.5))})" for name in names)

    def _value(self, kind, value):
        """A literal, or a variable that is sent, left to its default, or null in spite of it."""
        literal = str(value).lower() if isinstance(value, int) else f'"{value}"' if isinstance(value, str) else None
        if literal and self._chance(0.5):
            return literal
        name = f"v{len(self._definitions)}"
        if literal and self._chance(0.4):
            self._definitions.append(f"${name}: {str(kind).removesuffix('!')} = {literal}")
            self.variables |= {name: None} if self._chance(0.15) else {}
        else:
            self._definitions.append(f"${name}: {kind}")
            self.variables[name] = value
        return f"${name}"
