function(settings='')
  assert settings == '0a6b66656f2b' : 'This Application has the settings of another commit, and waits for its ApplicationSet.';
  []
