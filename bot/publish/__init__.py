"""Make GitHub say what the stored issues say."""
