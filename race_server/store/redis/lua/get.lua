-- {member, score, value} for each member, or nil.
local members = unpack(cmsgpack.unpack(ARGV[1]))
local rows = {}
for i, member in ipairs(members) do
  local score = redis.call('ZSCORE', KEYS[1], member)
  rows[i] = score and {member, score, redis.call('HGET', KEYS[2], member) or ''}
end
return rows
