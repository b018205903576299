local members = unpack(cmsgpack.unpack(ARGV[1]))
for _, member in ipairs(members) do
  redis.call('ZREM', KEYS[1], member)
  redis.call('HDEL', KEYS[2], member)
end
