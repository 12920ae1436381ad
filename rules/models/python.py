"""Stand-ins for the parts of Python's library that call back into a module, or keep its keys."""

import os
from typing import Any

import factlint


def partial(function: Any, *first: Any, **first_keyed: Any) -> Any:
    def call(*args: Any, **kwargs: Any) -> Any:
        return function(*first, *args, **{**first_keyed, **kwargs})

    return call


def imported(name: Any, package: Any = None) -> Any:
    return factlint.imported(name)


def unchanged(value: Any) -> Any:
    return value


def wraps(*args: Any, **kwargs: Any) -> Any:
    return unchanged


def mapped(function: Any, values: Any, *more: Any) -> Any:
    return [function(value, *more) for value in values]


def filtered(test: Any, values: Any) -> Any:
    return [value for value in values if (test(value) if test else value)]


def reduced(function: Any, values: Any, start: Any = None) -> Any:
    for value in values:
        start = value if start is None else function(start, value)
    return start


def chained(*iterables: Any) -> Any:
    return flattened(iterables)


def flattened(iterables: Any) -> Any:
    return [value for values in iterables for value in values]


def counted(*bounds: Any) -> Any:
    return [factlint.unknown(*bounds) for _ in factlint.unknown("range", *bounds)]


def deque(values: Any = (), maxlen: Any = None) -> Any:
    return list(values) if maxlen is None else list(values)[maxlen:]


def inserted(members: Any, member: Any, *args: Any, **kwargs: Any) -> None:
    members.append(member)


def item_getter(*keys: Any) -> Any:
    return lambda whole: whole[keys[0]] if len(keys) == 1 else tuple([whole[key] for key in keys])


def lines_of(files: Any = None, inplace: Any = False, *args: Any, **kwargs: Any) -> Any:
    return open(files, "w" if inplace else "r")


def items(mapping: Any) -> Any:
    return mapping.items()


def keys(mapping: Any) -> Any:
    return mapping.keys()


def values(mapping: Any) -> Any:
    return mapping.values()


def with_metaclass(meta: Any, base: Any = object, *more: Any) -> Any:
    return base


def second(first: Any, value: Any) -> Any:
    return value


def called(function: Any, *args: Any, **kwargs: Any) -> Any:
    return function(*args, **kwargs)


def defaultdict(factory: Any = None) -> Any:
    return factlint.with_factory(factory)


def thread(group: Any = None, target: Any = None, args: Any = (), kwargs: Any = None, **more: Any) -> Any:
    return factlint.unknown(target(*args, **(kwargs or {})))


def namedtuple(name: Any, fields: Any, **more: Any) -> Any:
    names = fields.replace(",", " ").split() if isinstance(fields, str) else fields

    class Record:
        def __init__(self, *args: Any, **kwargs: Any) -> None:
            for field, value in zip(names, args):
                setattr(self, field, value)
            self.__dict__.update(kwargs)

        def _asdict(self) -> Any:
            return dict(self.__dict__)

        def __getitem__(self, position: Any) -> Any:
            return getattr(self, names[position])

    return Record


def fields_of(instance: Any) -> Any:
    return dict(instance.__dict__)


def field(default: Any = None, default_factory: Any = None, **more: Any) -> Any:
    return default_factory() if default_factory else default


def walk(top: Any, *args: Any, **kwargs: Any) -> Any:
    """What a loop leaves in the first list of folders decides where the walk goes next."""
    tree = factlint.described("os.walk")(top, *args, **kwargs)
    root, folders, files, below = [factlint.unknown(tree, part) for part in (0, 1, 2, 3)]
    return [(root, folders, files), (folders, below, folders)]


def enter_folder(path: Any) -> None:
    os.environ["PWD"] = path


def auto() -> Any:
    return factlint.serial()


class Enum:
    """A member stands for its value."""

    def __new__(cls, value: Any, *more: Any) -> Any:
        return value


class Namespace:
    def __init__(self, **kwargs: Any) -> None:
        self.__dict__.update(kwargs)


class ExitStack:
    def enter_context(self, context: Any) -> Any:
        with context as entered:
            return entered

    def callback(self, function: Any, *args: Any, **kwargs: Any) -> None:
        function(*args, **kwargs)

    def close(self) -> None:
        pass


class Future:
    def __init__(self, value: Any) -> None:
        self.value = value

    def result(self, timeout: Any = None) -> Any:
        return self.value


class Executor:
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def submit(self, function: Any, *args: Any, **kwargs: Any) -> Any:
        return Future(function(*args, **kwargs))

    def map(self, function: Any, values: Any) -> Any:
        return mapped(function, values)


ordered_dict = dict
text = str
text_types = (str,)
integer_types = (int,)
true = True
false = False
devnull = "/dev/null"
cached_property = property
