-- A reminder of whom an invitation is for. It goes with the invitation, so it never outlasts the joining.
ALTER TABLE invitation ADD COLUMN label text;
