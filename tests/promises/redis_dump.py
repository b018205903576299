"""A Redis as the commands that make each key: a DUMP can't be restored on every version."""

import json


def dump(client, file):
    """Keys that expire are left out: they only pace the nodes that are running."""
    lasting = (key for key in sorted(client.keys()) if client.pttl(key) == -1)
    lines = (
        json.dumps([part if isinstance(part, str) else part.decode("latin-1") for part in command])
        for key in lasting
        for command in _commands_for(client, key)
    )
    file.write_text("".join(f"{x}\n" for x in lines), encoding="utf-8")


def _commands_for(client, key):
    match client.type(key):
        case b"stream":
            return [("XADD", key, id, *sum(x.items(), ())) for id, x in client.xrange(key)]
        case b"zset":
            return [
                ("ZADD", key, repr(n), x) for x, n in client.zrange(key, 0, -1, withscores=True)
            ]
        case b"hash":
            return [("HSET", key, *pair) for pair in client.hgetall(key).items()]
    return [("SET", key, client.get(key))]


def load(file, client, prefix):
    for line in file.read_text(encoding="utf-8").splitlines():
        name, key, *rest = (part.encode("latin-1") for part in json.loads(line))
        client.execute_command(name.decode(), prefix.encode() + key.removeprefix(b"skippy"), *rest)
