-- One step of a rewrite. A stream's entries can't be changed, so the log is copied to a draft in
-- short steps, and the step that reaches its end puts the draft in its place.
-- Gives 0 if the rewrite has failed, 1 if it is done, and 2 if there is more to copy.
local log, draft, drafter = KEYS[1], KEYS[2], KEYS[3]
local owner, copied, limit, head, listed, mark = unpack(cmsgpack.unpack(ARGV[1]))
local LIFE = 60000

-- A later rewrite takes the draft over, so that no two can undo each other's changes.
if copied == 0 then
  redis.call('UNLINK', draft)
elseif redis.call('GET', drafter) ~= owner or redis.call('XLEN', draft) ~= copied then
  return 0
end
redis.call('SET', drafter, owner, 'PX', LIFE)

local function position_of(id)
  return tonumber(id:match('%d+'))
end

local function give_up()
  redis.call('UNLINK', draft, drafter)
  return 0
end

local ids, entries, changes, last = {}, {}, {}, trimmed_at(log)
if last then
  ids[position_of(last)] = last
else
  last = (redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1] or {'0-0'})[1]
  for _, found in ipairs(redis.call('XRANGE', log, copied + 1, copied + limit)) do
    local position = position_of(found[1])
    ids[position], entries[position] = found[1], found[2][1] == 'e' and found[2][2]
  end
end
for _, change in ipairs(listed) do
  changes[change[1]] = change
end

local length, head_id = position_of(last), string.format('%d-%d', head[1], head[2])
if length < head[1] then
  return give_up()
end
for position = copied + 1, math.min(copied + limit, length) do
  local stored, change = entries[position], changes[position]
  local id = mark > 0 and string.format('%d-%d', position, mark) or ids[position]
  local outdated = change and stored and stored ~= change[2]
  if outdated or not (id and (change or stored)) or position == head[1] and ids[position] ~= head_id then
    return give_up()
  end
  redis.call('XADD', draft, id, 'e', change and change[3] or stored)
  redis.call('PEXPIRE', draft, LIFE)
end
if copied + limit < length then
  return 2
end
-- In this order, the log is safe even if an ACL refuses one of these.
redis.call('PERSIST', draft)
redis.call('RENAME', draft, log)
redis.call('UNLINK', drafter)
return 1
