-- Reads the second key, which a proxy that routes by the first may have sent elsewhere.
return redis.call('GET', KEYS[2])
