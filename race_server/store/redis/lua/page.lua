-- A log is a stream whose ids are "position-mark" and whose entries have the one field "e".
local LOST, DAMAGED = 'lost', 'damaged'

-- What follows a head, as {entries, length, mark, more}; or LOST, DAMAGED or Redis's own error.
local function page(log, length, mark, limit)
  local anchored = length > 0 and 1 or 0
  local start = string.format('%d-0', length)
  local found = redis.pcall('XRANGE', log, start, '+', 'COUNT', anchored + limit + 1)
  if found.err then
    return found.err:find('^WRONGTYPE') and DAMAGED or found
  end
  if anchored == 1 and (not found[1] or found[1][1] ~= string.format('%d-%d', length, mark)) then
    return LOST
  end
  local entries = {}
  for i = 1, math.min(limit, #found - anchored) do
    local id, fields = unpack(found[anchored + i])
    local position, entry_mark = id:match('(%d+)-(%d+)')
    if tonumber(position) ~= length + 1 or fields[1] ~= 'e' then
      return DAMAGED
    end
    entries[i], length, mark = fields[2], length + 1, entry_mark
  end
  return {entries, length, tonumber(mark), #found > anchored + limit and 1 or 0}
end
