-- A log is a stream whose ids are "position-mark" and whose entries have the one field "e".
local LOST, DAMAGED = 'lost', 'damaged'

-- What a read from `length` gives, where the log is trimmed up to `id` and that is not its head.
local function missing(id, length)
  return length < tonumber(id:match('%d+')) and 'trimmed ' .. id or LOST
end

-- What follows a head, as {entries, length, mark, more}; or LOST, DAMAGED, "trimmed ID" or Redis's
-- own error.
local function page(log, length, mark, limit)
  local anchored = length > 0 and 1 or 0
  local start, head = string.format('%d-0', length), string.format('%d-%d', length, mark)
  local found = redis.pcall('XRANGE', log, start, '+', 'COUNT', anchored + limit + 1)
  if found.err then
    local id = trimmed_at(log)
    if id then
      return id == head and {{}, length, mark, 0} or missing(id, length)
    end
    return found.err:find('^WRONGTYPE') and DAMAGED or found
  end
  local first = found[1]
  if first and first[2][1] == 't' and first[1] ~= head then
    return missing(first[1], length)
  end
  if anchored == 1 and (not first or first[1] ~= head) then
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
