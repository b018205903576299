-- Tells of changes to the logs with these names, but only where somebody other than `writer`
-- listens. Each subscriber also takes a channel that ends in its own id, and is subtracted by that.
local function notify(names, writer, channel)
  for _, name in ipairs(names) do
    local own = channel .. ':{' .. name .. '}'
    local counts = redis.pcall('PUBSUB', 'SHARDNUMSUB', own, own .. ':' .. writer)
    if counts.err or counts[2] > counts[4] then
      redis.pcall('SPUBLISH', own, writer)
    end
  end
  local counts = redis.pcall('PUBSUB', 'NUMSUB', channel, channel .. ':wanted', channel .. ':' .. writer)
  if counts.err or counts[2] + counts[4] > counts[6] then
    redis.pcall('PUBLISH', channel, writer .. ' ' .. table.concat(names, ' '))
  end
end
