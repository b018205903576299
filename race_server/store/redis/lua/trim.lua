local id = unpack(cmsgpack.unpack(ARGV[1]))
local last = redis.pcall('XREVRANGE', KEYS[1], '+', '-', 'COUNT', '1')[1]
if last and last[1] == id then
  redis.call('UNLINK', KEYS[1])
  redis.call('SET', KEYS[1], 'trimmed ' .. id)
end
return trimmed_at(KEYS[1]) == id
