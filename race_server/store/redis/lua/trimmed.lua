-- A trimmed log is the string "trimmed position-mark", since even an empty stream takes far more
-- memory. Its next append makes it a stream again, which starts with that id and the field "t".

-- The id at which a log ends, if it is such a string.
local function trimmed_at(log)
  local value = redis.pcall('GET', log)
  return type(value) == 'string' and value:match('^trimmed (%d+%-%d+)$')
end
