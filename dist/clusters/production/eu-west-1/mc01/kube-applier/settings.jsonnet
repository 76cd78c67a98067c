function(settings='')
  assert settings == '45902b699614' : 'This Application has the settings of another commit, and waits for its ApplicationSet.';
  []
