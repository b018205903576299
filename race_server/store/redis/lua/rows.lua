-- A page of {member, score, value}. It is found by rank: BYSCORE with LIMIT walks the whole offset.
local offset, limit, descending, up_to = unpack(cmsgpack.unpack(ARGV[1]))
local total = redis.call('ZCOUNT', KEYS[1], '-inf', up_to)
local size = math.min(limit, total - offset)
if size <= 0 then
  return {}
end
local first = descending and total - offset - size or offset
local found = redis.call('ZRANGE', KEYS[1], first, first + size - 1, 'WITHSCORES')
local rows = {}
for i = 1, size do
  local at = descending and size + 1 - i or i
  local member, score = found[2 * at - 1], found[2 * at]
  rows[i] = {member, score, redis.call('HGET', KEYS[2], member) or ''}
end
return rows
