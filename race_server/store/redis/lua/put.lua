-- An index is a sorted set for the order (KEYS[1]) and a hash for the values (KEYS[2]).
local rows, versioned = unpack(cmsgpack.unpack(ARGV[1]))

local function is_outdated(member, value)
  local stored = versioned and redis.call('HGET', KEYS[2], member)
  return stored and struct.unpack('>I6', stored) > struct.unpack('>I6', value)
end

-- Redis cannot roll back, so fail on a key of the wrong type or a NaN before the first write.
redis.call('HLEN', KEYS[2])
for _, row in ipairs(rows) do
  if row[2] ~= row[2] then
    return redis.error_reply('a score is not a number')
  end
end

for _, row in ipairs(rows) do
  local member, score, value = unpack(row)
  if not is_outdated(member, value) then
    redis.call('ZADD', KEYS[1], score, member)
    if value == '' then
      redis.call('HDEL', KEYS[2], member)
    else
      redis.call('HSET', KEYS[2], member, value)
    end
  end
end
