function(settings='')
  assert settings == '473af599c0db' : 'This Application has the settings of another commit, and waits for its ApplicationSet.';
  []
