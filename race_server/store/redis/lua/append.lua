-- Compare heads and append. KEYS are the logs, then for each the queue of writers waiting for it.
-- Without the queues, nobody takes turns.
-- The reply lists only what was not appended, as {index from 0, what page() gave}.
local appends, mark, settings = unpack(cmsgpack.unpack(ARGV[1]))
local writer, channel, replicated, turn_ms, missed_limit = unpack(settings)
local suffix = string.format('-%d', mark)

-- Also gives whether the log is wholly trimmed.
local function ends_at(log, length, expected_mark)
  local last = redis.pcall('XREVRANGE', log, '+', '-', 'COUNT', '1')
  if last[1] then
    return last[1][1] == string.format('%d-%d', length, expected_mark)
  end
  if last.err then
    return trimmed_at(log) == string.format('%d-%d', length, expected_mark), true
  end
  return length == 0
end

-- Use up our turn, or give false if it is another writer's.
local function take_turn(queue)
  local first = queue and redis.pcall('LINDEX', queue, '0')
  if first == writer then
    redis.call('LPOP', queue)
    redis.call('PEXPIRE', queue, turn_ms)
    return true
  end
  return type(first) ~= 'string'
end

local function wait_for_turn(queue)
  if not redis.pcall('LPOS', queue, writer) and redis.call('RPUSH', queue, writer) == 1 then
    redis.call('PEXPIRE', queue, turn_ms)
  end
end

-- Gives nothing on success.
local function append(log, queue, length, expected_mark, entries)
  local current, trimmed = ends_at(log, length, expected_mark)
  if not (current and (take_turn(queue) or #entries == 0)) then
    local missed = page(log, length, expected_mark, missed_limit)
    if queue and missed[1] and #entries > 0 then
      wait_for_turn(queue)
    end
    return missed
  end
  if trimmed and #entries == 0 then
    -- A write for WAIT's sake, as below.
    local done = replicated and redis.pcall('SET', log, redis.call('GET', log))
    return done and done.err and done
  elseif trimmed then
    redis.call('UNLINK', log)
    redis.call('XADD', log, string.format('%d-%d', length, expected_mark), 't', '')
  end
  for i, entry in ipairs(entries) do
    -- Only the first can fail, so the append is whole or absent.
    local id = redis.pcall('XADD', log, string.format('%d%s', length + i, suffix), 'e', entry)
    if id.err then
      return id.err:find('equal or smaller') and DAMAGED or id
    end
  end
  if replicated and #entries == 0 and length > 0 then
    -- WAIT covers only what came before this connection's last write, so make one.
    local done = redis.pcall('XSETID', log, string.format('%d-%d', length, expected_mark))
    return done.err and done
  end
end

local failures, appended = {}, {}
for i, each in ipairs(appends) do
  local name, head, entries = each[1], each[2], each[3]
  local failure = append(KEYS[i], KEYS[#appends + i], head[1], head[2], entries)
  if failure then
    failures[#failures + 1] = {i - 1, failure}
  elseif #entries > 0 then
    appended[#appended + 1] = name
  end
end
if #appended > 0 then
  notify(appended, writer, channel)
end
return failures
