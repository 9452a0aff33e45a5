-- Delivery marks each row as sent. With room on the row's own page, that update touches no index.
ALTER TABLE outbox SET (fillfactor = 50);
