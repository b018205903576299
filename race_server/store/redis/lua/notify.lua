-- Tells of changes to the logs with these names, but only where somebody other than `writer`
-- listens. Each subscriber also takes a channel that ends in its own id, and is subtracted by that.
local function notify(names, writer, channel)
  -- One call counts for many logs, though not for so many that Lua's stack could overflow.
  for first = 1, #names, 500 do
    local channels = {}
    for i = first, math.min(first + 499, #names) do
      local own = channel .. ':{' .. names[i] .. '}'
      channels[#channels + 1] = own
      channels[#channels + 1] = own .. ':' .. writer
    end
    local counts = redis.pcall('PUBSUB', 'SHARDNUMSUB', unpack(channels))
    for i = 1, #channels, 2 do
      if counts.err or counts[2 * i] > counts[2 * i + 2] then
        redis.pcall('SPUBLISH', channels[i], writer)
      end
    end
  end
  local counts = redis.pcall('PUBSUB', 'NUMSUB', channel, channel .. ':wanted', channel .. ':' .. writer)
  if counts.err or counts[2] + counts[4] > counts[6] then
    redis.pcall('PUBLISH', channel, writer .. ' ' .. table.concat(names, ' '))
  end
end
