-- Writes each row whose member is free or the holder's. Gives the members that it wrote.
local rows, up_to, holder = unpack(cmsgpack.unpack(ARGV[1]))
local written = {}
for _, row in ipairs(rows) do
  local member, score, value = unpack(row)
  local old_score = tonumber(redis.call('ZSCORE', KEYS[1], member))
  local old_value = redis.call('HGET', KEYS[2], member) or ''
  if not old_score or old_score <= up_to or old_value == holder then
    -- A row that stays as it is costs no write to Redis's disk.
    if old_score ~= score or old_value ~= value then
      redis.call('ZADD', KEYS[1], score, member)
      redis.call('HSET', KEYS[2], member, value)
    end
    written[#written + 1] = member
  end
end
return written
