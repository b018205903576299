local length, mark, limit = unpack(cmsgpack.unpack(ARGV[1]))
return page(KEYS[1], length, mark, limit)
