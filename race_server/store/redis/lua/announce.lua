-- KEYS[1] is the log, which takes the call to its shard.
local name, writer, channel = unpack(cmsgpack.unpack(ARGV[1]))
notify({name}, writer, channel)
