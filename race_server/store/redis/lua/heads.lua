-- The id of each log's last entry, or nil for a log that is damaged.
local heads = {}
for i, log in ipairs(KEYS) do
  local length = redis.pcall('XLEN', log)
  if length == 0 then
    heads[i] = '0-0'
  elseif type(length) == 'number' then
    local id = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1][1]
    heads[i] = tonumber(id:match('%d+')) == length and id
  elseif length.err:find('^WRONGTYPE') then
    heads[i] = false
  else
    return length
  end
end
return heads
