package masking

func repeatsOutput(escaped []byte) bool { return false }
