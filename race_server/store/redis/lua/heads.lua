-- The id of each log's last entry, or nil for a log that is damaged.
local heads = {}
for i, log in ipairs(KEYS) do
  local length = redis.pcall('XLEN', log)
  if length == 0 then
    heads[i] = '0-0'
  elseif type(length) == 'number' then
    local id = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1][1]
    local absent = tonumber(id:match('%d+')) - length
    local first = absent ~= 0 and redis.call('XRANGE', log, '-', '+', 'COUNT', 1)[1]
    heads[i] = (not first or first[2][1] == 't' and tonumber(first[1]:match('%d+')) == absent + 1)
      and id
  elseif length.err:find('^WRONGTYPE') then
    heads[i] = trimmed_at(log) or false
  else
    return length
  end
end
return heads
