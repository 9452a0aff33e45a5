package dev.memgate.backup;

/** Why a backup or restore cannot go on, in a sentence for the operator. */
final class BackupRefusal extends Exception {

    private static final long serialVersionUID = 1L;

    BackupRefusal(String sentence) {
        super(sentence, null, false, false);
    }
}
